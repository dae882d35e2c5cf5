package console

func (r router) addStrategy() {}
