package model

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// Loopback never goes through a proxy, so this asks for the route and sends nothing.
func TestProxyIsTheOperators(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	for want, envs := range map[string][][]string{
		"<nil>":              {nil, {"HTTPS_PROXY=http://127.0.0.1:2", "NO_PROXY=model.test"}},
		"http://127.0.0.1:2": {{"https_proxy=http://127.0.0.1:2"}},
	} {
		for _, env := range envs {
			if got, err := newNetwork(env).Proxy(httptest.NewRequest(http.MethodPost, "https://model.test/", nil)); err != nil || fmt.Sprint(got) != want {
				t.Errorf("%q gives %v, %v", env, got, err)
			}
		}
	}
}
