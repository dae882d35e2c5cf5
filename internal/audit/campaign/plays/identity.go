package plays

var identityPlays = plays{}
