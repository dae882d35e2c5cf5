package plays

var conflictPlays = plays{}
