package config_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/config"
)

func TestParseNeeds(t *testing.T) {
	got, err := config.ParseNeeds("needs.yaml", []byte("ports: [5432]\nenv_files: [api/.env]\npublish: [3000]\nhosts: [example.com, '*.example.org']\n"))
	want := config.Needs{Ports: []int{5432}, EnvFiles: []string{"api/.env"}, Publish: []int{3000}, Hosts: []string{"example.com", "*.example.org"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if empty, err := config.ParseNeeds("needs.yaml", nil); err != nil || !empty.IsZero() {
		t.Errorf("an empty file gave %+v, %v", empty, err)
	}
}

func TestBadNeedsAreRefusedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"ports: []\nport: [1]":           `needs.yaml:2: unknown key "port"`,
		"ports:\n- 80\n- 70000":          "needs.yaml:3: 70000 is not a port",
		"ports: [80]\npublish: [80]":     "needs.yaml:2: port 80 is listed twice",
		"env_files: [../.env]":           "not a file inside the workspace",
		"env_files: [/etc/app.env]":      "not a file inside the workspace",
		"env_files: [.]":                 "not a file inside the workspace",
		"env_files: [~/.env]":            "not a file inside the workspace",
		"hosts: ['*']":                   "not a lower-case name",
		"hosts: ['*.com']":               "not a lower-case name",
		"hosts: ['https://example.com']": "not a lower-case name",
		"hosts: [localhost]":             "under ports",
		"hosts: [10.0.0.1]":              "under ports",
	} {
		if _, err := config.ParseNeeds("needs.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
