package console

func (r router) addOutcome() {}
