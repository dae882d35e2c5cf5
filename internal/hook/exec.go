package hook

import (
	"errors"
	"os"
	"strings"
)

// NotRun is the exit status of a command that Writ did not run, as it is in a shell.
const NotRun = 126

// KeepDirFlag makes `exec` write the command's last folder to descriptor 3.
const KeepDirFlag = "--keep-dir"

// Run has the daemon decide argv and run it, and ends as the command does.
// program is the writ to start if no daemon is running.
func Run(program string, argv []string) int { return perform(program, Call{Argv: argv}) }

// redeem runs a tool call that the daemon has already decided.
func redeem(program string, args []string) int {
	var call Call
	if call.KeepsDir = len(args) > 0 && args[0] == KeepDirFlag; call.KeepsDir {
		args = args[1:]
	}
	if len(args) != 2 || args[0] == "" {
		_, _ = os.Stderr.WriteString("usage: writ-hook exec [" + KeepDirFlag + "] TICKET COMMAND\n\n" +
			"Writ puts this in place of an agent's command. To run one yourself, use `writ run`.\n")
		return 2
	}
	call.Ticket, call.Command = args[0], args[1]
	return perform(program, call)
}

func perform(program string, call Call) int {
	conn, err := place(program, &call)
	if err != nil {
		complain("Writ did not run this command: " + err.Error() + ". `writ doctor` shows what is wrong.")
		return NotRun
	}
	last, err := newRelay(conn, call).run()
	switch {
	case err != nil:
		complain("Writ's daemon went away before this command had ended. It may have run in part.")
		return NotRun
	case last.Kind == Killed:
		return dieBy(int(last.Data[0]))
	}
	return int(last.Data[0])
}

func complain(text string) { _, _ = os.Stderr.WriteString(printable(text) + "\n") }

// place completes a call with what the command inherits, and hands it to the daemon.
func place(program string, call *Call) (conn line, err error) {
	if call.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	call.Env, call.Umask, call.Streams = os.Environ(), umask(), streams()
	call.Window, call.MayWrite = window(call.Streams), mayWrite()
	if os.Getenv(SandboxVariable) != "" {
		call.Placeholders = placeholders()
	}
	request := Request{Program: program, Agent: Exec, Dir: call.Dir, Env: Environment(), Payload: call.Encode()}
	for range attempts {
		if conn, err = connect(program); errors.Is(err, errSocketRefused) && call.Ticket != "" {
			conn, err = knock(call.Ticket)
		}
		if err == nil {
			if err = handOver(conn, request); err == nil {
				return conn, nil
			}
			_ = conn.Close()
		}
		if _, lost := errors.AsType[lostError](err); !lost {
			break
		}
	}
	return nil, err
}

// handOver can safely be tried again, as a daemon adopts a call before it runs it.
func handOver(conn line, request Request) error {
	var response Response
	err := request.Send(conn)
	if err == nil {
		response, err = ReadResponse(conn)
	}
	switch {
	case os.IsTimeout(err):
		return errSilent
	case err != nil:
		return lostError{errors.New("the daemon stopped before it answered: " + err.Error())}
	case response.Signal == Retiring:
		return errRetiring
	case response.Signal != Adopted:
		return errors.New(strings.TrimRight(string(response.Stderr), ".\n"))
	}
	return conn.limitSilence(0)
}
