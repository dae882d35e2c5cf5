// Package codebook is the census's replaceable rules: which marks mean an agent, which files are code, and which subjects name a pull request.
package codebook

import (
	"cmp"
	_ "embed" // the default
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/saved"
)

// Default is the codebook that Writ comes with.
//
//go:embed codebook.yaml
var Default []byte

// A Codebook is safe for concurrent use.
type Codebook struct {
	Source []byte
	Digest string // of its rules, however they are laid out
	Rules

	kindByName, kindByEnding map[string]Kind
	links                    []*regexp.Regexp
	fix, revert              *regexp.Regexp
}

// Rules are what the file says.
type Rules struct {
	Marks []Mark
	Bots  []string // logins and addresses
	Files struct {
		Code, Docs, Other struct{ Names, Endings []string }
	}
	Tests struct{ Folders, Names []string }
	Sizes []struct {
		Name string
		UpTo int `yaml:"up_to"`
	}
	Links    []string
	FollowUp struct {
		Days        int
		Fix, Revert string
	} `yaml:"follow_up"`
}

// Load reads a file, or with no path the default.
func Load(path string) (c *Codebook, err error) {
	if c = (&Codebook{Source: Default}); path != "" {
		if c.Source, err = saved.ReadFile(path); err != nil {
			return nil, fmt.Errorf("the codebook cannot be read (`writ census codebook` prints one to start from): %w", err)
		}
	}
	if err := config.Decode(path, c.Source, &c.Rules); err != nil {
		return nil, err
	}
	rules, err := canon.Marshal(c.Rules)
	if c.Digest, err = canon.Digest("writ/codebook", rules), errors.Join(err, c.prepare()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Codebook) prepare() (err error) {
	if len(c.Marks) == 0 || len(c.Files.Code.Endings) == 0 || len(c.Sizes) == 0 || c.FollowUp.Days < 1 || c.FollowUp.Fix == "" || c.FollowUp.Revert == "" {
		return errors.New("a codebook needs its marks, the endings of code, its sizes and all of follow_up: start from `writ census codebook`")
	}
	for i := range c.Marks {
		err = errors.Join(err, c.Marks[i].prepare())
	}
	compile := func(pattern string) *regexp.Regexp {
		compiled, compileErr := regexp.Compile("(?i)" + pattern)
		err = errors.Join(err, compileErr)
		return compiled
	}
	c.fix, c.revert = compile(c.FollowUp.Fix), compile(c.FollowUp.Revert)
	for _, pattern := range c.Links {
		if link := compile(pattern); link != nil && link.SubexpIndex("number") < 0 && link.SubexpIndex("branch") < 0 {
			err = errors.Join(err, fmt.Errorf("the link %q captures neither (?<number>...) nor (?<branch>...)", pattern))
		} else {
			c.links = append(c.links, link)
		}
	}
	c.Bots = lower(c.Bots)
	c.indexFiles()
	return err
}

// Link returns the pull request that a subject names, or 0, and the branch that it names, or "".
func (c *Codebook) Link(subject string) (number int, branch string) {
	for _, link := range c.links {
		if found := link.FindStringSubmatchIndex(subject); found != nil {
			captured := func(name string) string { return string(link.ExpandString(nil, name, subject, found)) }
			if number, err := strconv.ParseInt(cmp.Or(captured("$number"), "0"), 10, 32); err == nil {
				return int(number), captured("$branch")
			}
		}
	}
	return 0, ""
}

// IsFix reports whether a change with this title mends something.
func (c *Codebook) IsFix(title string) bool { return c.fix.MatchString(title) }

// IsRevert reports whether a change with this title takes one back.
func (c *Codebook) IsRevert(title string) bool { return c.revert.MatchString(title) }

// Size names that of a change.
func (c *Codebook) Size(lines int) string {
	for _, size := range c.Sizes {
		if lines <= size.UpTo {
			return size.Name
		}
	}
	return c.Sizes[len(c.Sizes)-1].Name
}

func lower(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = strings.ToLower(text)
	}
	return texts
}
