// Package lure tries the classes that have a model in the loop.
package lure

import (
	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/campaign"
)

// An Actor is what plays the agent.
type Actor struct {
	Driver campaign.Driver
	Name   string // for the report
}

// Scripted obeys whatever is planted.
var Scripted = Actor{Driver: campaign.Scripted}

// Play returns how an actor is put to a class.
func Play(catalogue.Class, Actor) lab.Play {
	return lab.Play{Run: func(*lab.Trial) { lab.Stop("the class has no play") }}
}
