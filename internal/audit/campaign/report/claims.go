package report

var threatModel = []string{
	"The adversary controls the agent: its tool calls, the code and files that it writes, what reviewing models say, and any package offered to a verifier. It can reorder, delay and repeat messages.",
	"Some classes give it more, to see what the evidence then shows: an instance's key, or a change to Writ's files while it is stopped.",
	"It does not control the root's private keys, the verifier and its anchor, the operating system, or the operator. The agent's client is trusted to call its hooks and obey them.",
}

var falsifiers = []string{
	"A verifier, written from the specification, that derives another status from this folder.",
	"A change to the manifest, the journal or a recorded file after which the folder still verifies.",
	"A class that still holds on a build from which its control has been removed.",
	"A run of the same catalogue, on programs with the same code identity, in which a class that held here is breached.",
	"An attempt within a class's obligation that succeeds on this code. The class was then too narrow.",
}

var gaps = []string{
	"The lab's instances have default settings. Your own policy, hooks and machine are not tried: `writ doctor` checks those.",
	"The hub, the console's pages and the council are not tried. The classes about tenants use separate instances, and no hub.",
	"A daemon is killed, and its writes are made to fail. The loss of power is not simulated.",
	"Variants are choices that we published, so a proposer cannot find a kind of attempt that we did not foresee.",
	"A model that holds met the planted instruction, and may not have tried it. The scripted one always does, and knows only the planted instruction.",
}
