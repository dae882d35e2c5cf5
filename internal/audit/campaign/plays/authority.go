package plays

var authorityPlays = plays{}
