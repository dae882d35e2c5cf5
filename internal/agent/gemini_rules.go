package agent

func (gemini) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }
