//go:build unix

package faults_test

import (
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	writtest.LongSuite()
	m.Run()
}
