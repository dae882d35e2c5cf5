package redact

import (
	"reflect"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"
)

func TestEachRuleIsCompiledAsGitleaksWould(t *testing.T) {
	stock, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	ours := map[string]*detect.Detector{}
	for _, keywords := range scanner() {
		for _, k := range keywords {
			ours[k.rule] = k.detector()
		}
	}
	for id, want := range stock.Config.Rules {
		if want.Regex == nil {
			continue
		}
		got := ours[id].Config.Rules[id]
		if got.Regex.String() != want.Regex.String() || got.Entropy != want.Entropy || got.SecretGroup != want.SecretGroup ||
			!reflect.DeepEqual(got.Keywords, want.Keywords) || len(got.Allowlists) != len(want.Allowlists) ||
			len(ours[id].Config.Allowlists) != len(stock.Config.Allowlists) {
			t.Errorf("%s differs: %+v", id, got)
		}
	}
}
