package console

func (r router) addCouncil() {}
