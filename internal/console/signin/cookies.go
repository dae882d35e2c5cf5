package signin

import (
	"encoding/base64"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/keys"
)

// A Jar is what every replica needs to read the cookies that any has set.
type Jar struct {
	Secret func(purpose string) keys.Key
	Secure bool // browsers come over https
	Now    func() time.Time
}

// A Cookie keeps a value with the browser, which can neither read nor change it, nor make it last longer.
type Cookie[T any] struct {
	Jar
	Name string
	Life time.Duration
	// Scope is whatever else must be the same for it to be read.
	Scope string
}

type sealed[T any] struct {
	Value   T         `json:"value"`
	Expires time.Time `json:"expires"`
}

func (c Cookie[T]) key() keys.Key { return c.Secret("console/" + c.Name + "/" + c.Scope) }

// name keeps a neighbouring host from planting one, where a browser can tell.
func (c Cookie[T]) name() string {
	if c.Secure {
		return "__Host-" + c.Name
	}
	return c.Name
}

func (c Cookie[T]) send(w http.ResponseWriter, value string, maxAge int) {
	// Lax, since people arrive from their provider and from links in chat.
	http.SetCookie(w, &http.Cookie{Name: c.name(), Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: c.Secure, SameSite: http.SameSiteLaxMode})
}

// Set gives the browser a value. One that JSON cannot hold reads back as none.
func (c Cookie[T]) Set(w http.ResponseWriter, value T) {
	plain, _ := json.Marshal(sealed[T]{value, c.Now().Add(c.Life)})
	c.send(w, base64.RawURLEncoding.EncodeToString(c.key().Seal(plain)), int(c.Life.Seconds()))
}

// Clear asks the browser to forget it.
func (c Cookie[T]) Clear(w http.ResponseWriter) { c.send(w, "", -1) }

// Get returns the value, if the request has one that is the hub's own and has not expired.
func (c Cookie[T]) Get(r *http.Request) (value T, found bool) {
	for _, cookie := range r.CookiesNamed(c.name()) {
		var s sealed[T]
		data, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
		if plain, err := c.key().Unseal(data); err == nil && json.Unmarshal(plain, &s) == nil && c.Now().Before(s.Expires) {
			return s.Value, true
		}
	}
	return value, false
}

// Take is Get and Clear.
func (c Cookie[T]) Take(w http.ResponseWriter, r *http.Request) (value T, found bool) {
	if value, found = c.Get(r); found {
		c.Clear(w)
	}
	return value, found
}
