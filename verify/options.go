package verify

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/writ/writ/verify/format"
)

func fromFile[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	return read(file)
}

// Flags returns the command-line flags that set the options.
func (o *Options) Flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("writ-verify", pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	option := func(name, help string, set func(string) error) {
		flags.Func(name, help, func(value string) error {
			if flags.Changed(name) {
				return errors.New("it is given twice")
			} else if value == "" {
				return errors.New("it is empty") // as an unset variable would be, which must not lift a requirement
			}
			return set(value)
		})
	}
	option("anchor", "the `FILE` of the roots that you trust", func(path string) (err error) {
		o.Anchor, err = fromFile(path, ReadAnchor)
		return err
	})
	option("checkpoint", "an earlier checkpoint `FILE` or package, which this one must extend", func(path string) (err error) {
		o.Earlier, err = fromFile(path, ReadCheckpoint)
		return err
	})
	option("at", "the `TIME` to judge by, like 2027-01-04T09:30:00Z; the present by default", o.setTime)
	option("max-age", "refuse a checkpoint older than this `AGE`, like 90m or 7d", o.setMaxAge)
	option("tenant", "require the tenant with this `NAME`", func(name string) error { return o.Tenant.UnmarshalText([]byte(name)) })
	option("scope", "require this `SCOPE`: ledger, or run:ID", func(scope string) error {
		o.Scope = scope
		return nil
	})
	option("custody", "require a custody in this `LIST` of file, passphrase and offline", o.setCustody)
	option("code", "require this SHA3-384 `HASH` of the writ program", func(hash string) error { return o.Code.UnmarshalText([]byte(hash)) })
	return flags
}

// ReadAnchor reads an anchor's file, as a person may have saved it.
func ReadAnchor(r io.Reader) (*format.Anchor, error) {
	file, err := io.ReadAll(io.LimitReader(r, format.MaxAnchor+1))
	if err != nil {
		return nil, err
	}
	if len(file) > format.MaxAnchor {
		return nil, fmt.Errorf("not an anchor: it is over %d MB", format.MaxAnchor>>20)
	}
	anchor, err := format.ParseAnchor(file)
	if err != nil {
		return nil, fmt.Errorf("not an anchor: %w", err)
	}
	return anchor, nil
}

var (
	timeForm = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	ageForm  = regexp.MustCompile(`^([1-9]\d{0,4})([smhd])$`)
	ageUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

func (o *Options) setTime(text string) (err error) {
	if o.At, err = time.Parse(time.RFC3339, text); err != nil || !timeForm.MatchString(text) || o.At.Year() < 1970 || o.At.Year() > 9998 {
		return errors.New("give a time like 2027-01-04T09:30:00Z")
	}
	return nil
}

func (o *Options) setMaxAge(text string) error {
	parts := ageForm.FindStringSubmatch(text)
	if parts == nil {
		return errors.New("give a whole number up to 99999, and s, m, h or d")
	}
	n, err := strconv.Atoi(parts[1])
	o.MaxAge = time.Duration(n) * ageUnits[parts[2]]
	return err
}

func (o *Options) setCustody(list string) error {
	o.Custody = nil
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(format.Custodies, format.Custody(name)) {
			return errors.New("a custody is file, passphrase or offline")
		}
		o.Custody = append(o.Custody, format.Custody(name))
	}
	return nil
}
