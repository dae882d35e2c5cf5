package console

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/writ/writ/internal/console/device"
)

const (
	cookieName = "writ"
	maxForm    = 2 << 20
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'self'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Cache-Control":                "no-store",
}

func setSafetyHeaders(w http.ResponseWriter) {
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
}

func onlyLooks(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

type visitKey struct{}

// guarded lets through only a signed-in device's own requests. An agent is a local process too, so loopback earns nothing.
func (c *Console) guarded(d *door) http.Handler {
	pages := http.StripPrefix(strings.TrimSuffix(d.base(), "/"), c.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setSafetyHeaders(w)
		v := &visit{console: c, door: d}
		v.exchange = exchange{w, r, v}
		defer func() {
			if recover() != nil {
				http.Error(w, c.Crashed().Error(), http.StatusInternalServerError)
			}
		}()
		secret, page, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		looks := onlyLooks(r)
		switch {
		case r.Host != d.Address: // another site's name can be made to lead here
			http.Error(w, "The console answers only at its own address.", http.StatusMisdirectedRequest)
		case !looks && r.Header.Get("Origin") != d.origin():
			http.Error(w, "This came from another site.", http.StatusForbidden)
		case r.URL.Path == "/hello":
			d.prove(w, r.URL.Query().Get("nonce"))
		case r.URL.Path == startPath && d.kind == device.Browser:
			v.start()
		case subtle.ConstantTimeCompare([]byte(secret), []byte(d.Secret)) != 1:
			http.Error(w, signInHint[d.kind], http.StatusUnauthorized)
		case strings.HasPrefix(page, "static/"):
			serveStatic(w, r, strings.TrimPrefix(page, "static/"))
		case page == "enter" && r.Method == http.MethodGet:
			v.enter()
		case v.identify() != nil, !looks && v.receive() != nil:
			v.turnAway("This browser is not signed in.")
		default:
			if !looks || r.Header.Get("Sec-Fetch-User") == "?1" {
				c.stir()
			}
			pages.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitKey{}, v)))
		}
	})
}

// prove shows a page that this is its daemon. While none runs, any program can take the port, and must not be sent the cookie.
func (d *door) prove(w http.ResponseWriter, nonce string) {
	proof := hmac.New(sha256.New, []byte(d.base()))
	proof.Write([]byte(nonce))
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(proof.Sum(nil))
}

var signInHint = map[device.Kind]string{
	device.Browser: "Run `writ console` in your own terminal to sign in.",
	device.Phone:   "Run `writ console pair` in your own terminal, and scan its code.",
}

// identify tries each cookie, since a page on another port can plant one of the same name.
func (v *visit) identify() (err error) {
	err = device.ErrUnknown
	for _, cookie := range v.CookiesNamed(cookieName) {
		if v.device, err = v.console.Devices().Holder(v.door.kind, cookie.Value); !errors.Is(err, device.ErrUnknown) {
			break
		}
	}
	return err
}

// receive reads a form to its end and then identifies its sender again, who could otherwise hold the end back until after being revoked.
func (v *visit) receive() error {
	body := http.MaxBytesReader(v.ResponseWriter, v.Body, maxForm)
	form, _ := io.ReadAll(body)
	v.Body = io.NopCloser(io.MultiReader(bytes.NewReader(form), body)) // which repeats any error
	return v.identify()
}

const startPath = "/start"

// start leads from [Link.ForArguments] to the link itself. It does so once, so the operator notices if another process was first.
func (v *visit) start() {
	if invitation, open := v.console.invitations.Peek(v.door.kind, v.URL.Query().Get("code"), v.console.Guard.Now()); open {
		http.Redirect(v, v.Request, v.door.link(invitation).URL, http.StatusSeeOther)
	} else {
		http.Error(v, signInHint[v.door.kind], http.StatusUnauthorized)
	}
}

// enter trades a one-time code for a credential. A browser that has one keeps it.
func (v *visit) enter() {
	c := v.console
	invitation, invited := c.invitations.Take(v.door.kind, v.URL.Query().Get("code"), c.Guard.Now())
	if v.identify() != nil {
		if !invited {
			v.turnAway("This link has been used, or has expired.")
			return
		}
		_, credential, err := c.Devices().Admit(v.door.kind, cmp.Or(invitation.Name, nameOf(v.UserAgent())))
		if err != nil {
			v.turnAway("The sign-in could not be recorded: " + err.Error() + ".")
			return
		}
		http.SetCookie(v, &http.Cookie{
			Name: cookieName, Value: credential, Path: v.door.base(), MaxAge: int(device.Lifetime.Seconds()),
			HttpOnly: true, Secure: v.door.kind == device.Phone, SameSite: http.SameSiteLaxMode,
		})
	}
	c.stir()
	v.goTo("queue")
}

func (v *visit) turnAway(why string) {
	v.render(http.StatusUnauthorized, "outside", map[string]string{"Why": why, "Hint": signInHint[v.door.kind]})
}

// nameOf takes only words that it knows from a browser's account of itself.
func nameOf(userAgent string) string {
	first := func(fallback string, signsAndNames ...string) string {
		for i := 0; i < len(signsAndNames); i += 2 {
			if strings.Contains(userAgent, signsAndNames[i]) {
				return signsAndNames[i+1]
			}
		}
		return fallback
	}
	return first("A browser", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrome", "Chrome", "CriOS", "Chrome", "Safari", "Safari") +
		first("", "iPhone", " on iPhone", "iPad", " on iPad", "Android", " on Android", "Mac OS", " on macOS", "Windows", " on Windows", "Linux", " on Linux")
}
