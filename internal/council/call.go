package council

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model"
)

const maxWhy = 800

// A task is what a seat is asked to do, and how its reply is read.
type task[T any] struct {
	stage  sitting.Stage
	about  string
	prompt model.Prompt // less the preamble, which a thousand waiting calls would each copy
	// read checks a reply, and bounds it and removes its secrets. What it returns is recorded.
	read func(text string) (T, error)
}

// notAsked is the cause when the meeting has halted. It is no failure of the seat.
const notAsked sitting.Cause = "not asked"

// ask has a seat do a task, unless the minutes show that it has. The cause is empty if the reply is usable.
func (t task[T]) ask(m *meeting, seat string) (said T, cause sitting.Cause) {
	reply := ReplyRecord{Sitting: m.ID, step: step{t.stage, seat, t.about}}
	reply.Prompt = m.council.Key.Digest("writ/council-prompt", []byte(t.prompt.System+"\x00"+t.prompt.User))
	earlier, known := m.minutes.recall(reply.step, reply.Prompt)
	worthRetry := earlier.Cause != "" && m.motion != nil && (earlier.Tokens() == 0 || m.stuck) && !m.minutes.builtOn(earlier)
	if known && !worthRetry {
		reply = earlier
	} else if !t.call(m, &reply) {
		return said, notAsked
	}
	if reply.Cause == "" {
		if err := json.Unmarshal(reply.Said, &said); err != nil {
			m.stop(sitting.Interrupted, err)
			return said, notAsked
		}
		return said, ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Failures = append(m.Failures, sitting.Failure{Stage: t.stage, Seat: seat, About: t.about, Cause: reply.Cause, Text: reply.Why})
	return said, reply.Cause
}

// first tries seats in turn, and returns the one that did the task, or "".
func (t task[T]) first(m *meeting, seats []string) (said T, by string) {
	for _, seat := range seats {
		switch said, cause := t.ask(m, seat); cause {
		case "":
			return said, seat
		case notAsked:
			return said, ""
		}
	}
	return said, ""
}

// call asks the seat, and records the reply. It reports false if the meeting halts instead.
func (t task[T]) call(m *meeting, record *ReplyRecord) bool {
	if m.motion == nil {
		m.stop(sitting.Interrupted, nil)
		return false
	}
	m.count(t.stage, tally{begun: 1})
	defer m.count(t.stage, tally{ended: 1})
	chair := m.chairs[record.Seat]
	chair.room <- struct{}{}
	defer func() { <-chair.room }()
	promptTokens := (len(t.prompt.System) + len(m.preamble) + len(t.prompt.User) + len(t.prompt.Schema)) / bytesPerToken
	settle, fits := m.purse.reserve(chair.Name, promptTokens)
	if !fits {
		m.stop(sitting.OverBudget, nil)
		return false
	}
	defer func() { settle(record.Tokens()) }()
	if m.wanted.Err() != nil {
		m.stop(sitting.Interrupted, nil)
	}
	if m.halted() {
		return false
	}

	t.prompt.User = m.preamble + t.prompt.User
	began := time.Now()
	reply, err := model.Ask(m.council.Life, chair.Seat, m.motion.Env, t.prompt)
	if err != nil && m.council.Life.Err() != nil {
		m.stop(sitting.Interrupted, nil)
		return false
	}
	record.DurationMS, record.Usage = time.Since(began).Milliseconds(), usageOf(reply, promptTokens, err)
	if err == nil {
		record.Said, err = t.parse(reply.Text)
	}
	if err != nil {
		record.Cause, record.Why = causeOf(err), line(err.Error(), maxWhy)
	}
	if err := m.council.keep(*record, m.Budget); err != nil {
		m.stop(sitting.Interrupted, err)
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seat(chair.Name).Add(record.Usage)
	return true
}

var errUnparsable = errors.New("the reply is not what was asked for")

func (t task[T]) parse(text string) (jsontext.Value, error) {
	said, err := t.read(text)
	if errors.Is(err, model.ErrCutOff) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w (%s); it began: %s", errUnparsable, line(err.Error(), 200), line(text, 200))
	}
	return json.Marshal(said)
}

// decoded makes a task's read from a check of the reply's JSON, which may also tidy it.
func decoded[T any](check func(*T) error) func(string) (T, error) {
	return func(text string) (said T, err error) {
		if err := json.Unmarshal([]byte(text), &said, jsontext.AllowInvalidUTF8(true)); err != nil {
			return said, errors.New("it is not one JSON object in the schema")
		}
		err = check(&said)
		return said, err
	}
}

// maxCount is beyond any model's context, and keeps a server's nonsense from breaking a record or the sums.
const maxCount = 100_000_000

// usageOf estimates what a server does not report, so that the budget binds it too.
func usageOf(reply model.Reply, promptTokens int, err error) sitting.Usage {
	u := sitting.Usage{Calls: 1, InputTokens: min(max(reply.InputTokens, 0), maxCount), OutputTokens: min(max(reply.OutputTokens, 0), maxCount)}
	if u.Tokens() == 0 && (err == nil || errors.Is(err, model.ErrCutOff) || errors.Is(err, model.ErrRefused)) {
		u.InputTokens, u.OutputTokens, u.Estimated = promptTokens, len(reply.Text)/bytesPerToken, true
	}
	return u
}

var causes = map[error]sitting.Cause{
	model.ErrNoKey: sitting.NoKey, model.ErrTimeout: sitting.TimedOut, model.ErrRateLimited: sitting.RateLimited, model.ErrRefused: sitting.Refused,
	model.ErrCutOff: sitting.CutOff, model.ErrTooLong: sitting.TooLong, errUnparsable: sitting.Unparsable,
}

func causeOf(err error) sitting.Cause {
	for kind, cause := range causes {
		if errors.Is(err, kind) {
			return cause
		}
	}
	return sitting.Failed
}
