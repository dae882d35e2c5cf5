package plays

var secretsPlays = plays{}
