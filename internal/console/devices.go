package console

func (r router) addDevices() {}
