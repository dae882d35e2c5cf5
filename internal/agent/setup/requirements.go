package setup

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// requirements is Codex's requirements.toml, where features.hooks = true keeps a user from switching hooks off.
type requirements struct{}

const requirementMark = " # writ init --managed"

var (
	featuresHeader = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*\[[ \t]*["']?features["']?[ \t]*\][^\r\n]*`)
	dottedFeature  = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*features\.[^\r\n]*`)
	addedKey       = regexp.MustCompile(`\r?\n(features\.)?hooks = true` + requirementMark)
	addedHeader    = regexp.MustCompile(`\r?\n\[features\]` + requirementMark)
)

// with tries each place where the line might go, and keeps one that changes nothing else.
func (requirements) with(t Target, content []byte, _ Hook, _ *receipt) ([]byte, error) {
	rest, hooks, err := readRequirements(t.File, content)
	switch {
	case err != nil || hooks == true:
		return content, err
	case hooks != nil:
		return nil, fmt.Errorf("%s has features.hooks = %v, which switches every hook off: remove that line", t.File, hooks)
	case len(content) == 0:
		content = []byte("\n")
	}
	newline := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		newline = "\r\n"
	}
	line := func(text string) string { return newline + text + requirementMark }
	type place struct {
		at   int
		text string
	}
	places := []place{{len(bytes.TrimRight(content, "\r\n")), line("[features]") + line("hooks = true")}}
	for _, found := range featuresHeader.FindAllIndex(content, -1) {
		places = append(places, place{found[1], line("hooks = true")})
	}
	for _, found := range dottedFeature.FindAllIndex(content, -1) {
		places = append(places, place{found[1], line("features.hooks = true")})
	}
	for _, p := range places {
		edited := slices.Concat(content[:p.at], []byte(p.text), content[p.at:])
		if others, hooks, _ := readRequirements(t.File, edited); hooks == true && reflect.DeepEqual(others, rest) {
			return edited, nil
		}
	}
	return nil, errors.New(t.File + ` needs hooks = true among its "features": add that by hand`)
}

func (requirements) without(t Target, content []byte, _ Hook, _ receipt) ([]byte, error) {
	if !addedKey.Match(content) {
		return content, nil
	}
	rest, _, err := readRequirements(t.File, content)
	content = addedKey.ReplaceAll(content, nil)
	// The heading stays if keys have since been put under it.
	bare := addedHeader.ReplaceAll(content, nil)
	if others, _, _ := readRequirements(t.File, bare); reflect.DeepEqual(others, rest) {
		content = bare
	}
	return append([]byte{}, content...), err
}

// readRequirements returns the value of features.hooks, and all the rest.
func readRequirements(path string, content []byte) (rest map[string]any, hooks any, err error) {
	rest = map[string]any{}
	if err := toml.Unmarshal(bytes.TrimPrefix(content, byteOrderMark), &rest); err != nil {
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if features, ok := rest["features"].(map[string]any); ok {
		hooks = features["hooks"]
		if delete(features, "hooks"); len(features) == 0 {
			delete(rest, "features")
		}
	}
	return rest, hooks, nil
}
