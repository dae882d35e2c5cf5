// Package console tests the web console through the built programs and a real Chromium.
package console
