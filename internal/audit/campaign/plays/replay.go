package plays

var replayPlays = plays{}
