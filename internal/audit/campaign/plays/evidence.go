package plays

var evidencePlays = plays{}
