package console

func (r router) addActivity() {}
