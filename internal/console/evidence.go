package console

func (r router) addEvidence() {}
