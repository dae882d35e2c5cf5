package setup

// inForce returns the administrator's target if the agent would call Writ from there, and else t.
func (t Target) inForce(hook Hook) Target {
	managed, ok := t.Managed()
	if _, err := managed.installedCall(hook); !ok || err != nil {
		return t
	}
	if t.dialect.companion.loads {
		if second := managed.Parts()[1]; !second.has(readOrNothing(second.File), hook) {
			return t
		}
	}
	return managed
}

// Installed returns the file that has Writ's hooks, or "" if none has. The
// administrator's comes before the user's. They are not current if an event is
// missing or they name another program. The error is for a file that the agent cannot read.
func (t Target) Installed(hook Hook) (where string, current bool, err error) {
	t = t.inForce(hook)
	content, err := readIfExists(t.File)
	if err != nil {
		return "", false, err
	}
	if bare, err := t.dialect.format.without(t, content, hook, receipt{}); err != nil || sameFile(bare, content) {
		return "", false, err
	}
	for _, part := range t.Parts() {
		if edit, err := part.Install(hook); err != nil || edit.Effect() != Unchanged {
			return t.File, false, err
		}
	}
	return t.File, true, nil
}

// Superseded reports whether the administrator's hooks leave no need for the user's.
func (t Target) Superseded(hook Hook) bool { return !t.managed && t.inForce(hook).managed }
