package model

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// The failures that callers can tell apart, with errors.Is.
var (
	ErrNoKey       = errors.New("no usable key") // missing or rejected, or the program is not signed in
	ErrTimeout     = errors.New("no answer in time")
	ErrRateLimited = errors.New("rate limited") // also overloaded, or out of quota
	ErrRefused     = errors.New("the model refused to answer")
	ErrCutOff      = errors.New("the answer was cut off")
	ErrTooLong     = errors.New("the prompt is too long")
)

func refused(why string) error {
	return fmt.Errorf("%w (%s): use another seat", ErrRefused, why)
}

func cutOff(why string) error {
	return fmt.Errorf("%w (%s): ask less at once, or use a model with more room", ErrCutOff, why)
}

func tooLong(why string) error {
	return fmt.Errorf("%w (%s): send less at once, or use a model with a larger context", ErrTooLong, why)
}

func timedOut(why string) error {
	return fmt.Errorf("%w (%s): try again, or raise the seat's timeout", ErrTimeout, why)
}

func rateLimited(why string) error {
	return fmt.Errorf("%w (%s): try again later, or use another seat", ErrRateLimited, why)
}

func outOfQuota(why string) error {
	return fmt.Errorf("%w: the quota is used up (%s): check the account's plan and billing, or use another seat", ErrRateLimited, why)
}

func unfinished(reason string) error {
	return fmt.Errorf("the model stopped without finishing (reason %q): try again, or use another seat", reason)
}

// A seatError is fit to print and to record. It keeps only the kind of its cause, since an SDK's error holds the request with its key.
type seatError struct {
	text string
	kind error
}

func (e *seatError) Error() string { return e.text }
func (e *seatError) Unwrap() error { return e.kind }

// maxErrorText bounds an error in runes. The middle is dropped, since the next step comes last.
const maxErrorText = 600

// report makes one short line of an error that may quote a server, which in turn may quote a secret.
func report(name string, err error, secrets []string) error {
	text := err.Error()
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "[key]")
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if runes := []rune(text); len(runes) > maxErrorText {
		text = string(runes[:maxErrorText*2/3]) + " … " + string(runes[len(runes)-maxErrorText/3:])
	}
	reported := &seatError{text: fmt.Sprintf("seat %s: %s", name, text)}
	for _, kind := range []error{context.Canceled, ErrNoKey, ErrTimeout, ErrRateLimited, ErrRefused, ErrCutOff, ErrTooLong} {
		if errors.Is(err, kind) {
			reported.kind = kind
		}
	}
	return reported
}
