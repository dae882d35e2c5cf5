package plays

var supplyPlays = plays{}
