package wire

import (
	"errors"
	"fmt"
	"strings"

	"github.com/writ/writ/verify/format"
)

// A Token admits one machine, once.
type Token struct {
	Tenant format.Name
	Secret string
	Key    string // the start of the id of the hub's key, so that no other server can answer for it
}

const tokenStart = "writ-join:"

// KeyDigits is how much of a key's id a token holds.
const KeyDigits = 40

func (t Token) String() string {
	return fmt.Sprintf("%s%s:%s:%s", tokenStart, t.Tenant, t.Secret, t.Key)
}

// ParseToken reverses [Token.String].
func ParseToken(text string) (t Token, err error) {
	rest, ours := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(text, format.ByteOrderMark)), tokenStart)
	parts := strings.Split(rest, ":")
	if !ours || len(parts) != 3 || len(parts[2]) != KeyDigits || t.Tenant.UnmarshalText([]byte(parts[0])) != nil {
		return t, fmt.Errorf("that is not a whole token, which starts with %s", tokenStart)
	}
	t.Secret, t.Key = parts[1], parts[2]
	return t, nil
}

// A Credential names its tenant, so that the hub never looks outside one.
type Credential struct {
	Tenant, Machine format.Name
	Secret          string
}

// Header returns the value of an Authorization header.
func (c Credential) Header() string {
	return fmt.Sprintf("Bearer %s:%s:%s", c.Tenant, c.Machine, c.Secret)
}

// ParseCredential reverses [Credential.Header].
func ParseCredential(header string) (c Credential, ok bool) {
	rest, bearer := strings.CutPrefix(header, "Bearer ")
	parts := strings.Split(rest, ":")
	if !bearer || len(parts) != 3 || errors.Join(c.Tenant.UnmarshalText([]byte(parts[0])), c.Machine.UnmarshalText([]byte(parts[1]))) != nil {
		return Credential{}, false
	}
	c.Secret = parts[2]
	return c, true
}
