//go:build unix

package conformance

import "github.com/writ/writ/internal/writtest"

// A client is how one agent speaks to its hook, and how it takes the reply. An entry
// comes from that agent's behaviour or its documentation, and never from the adapter.
// Its texts are members of a JSON object, in which each $NAME stands for a JSON value.
type client struct {
	env      []string // besides the user's, with $DIR as it is
	attended []string // what changes in env when a person is at the terminal
	hookDir  string   // where the hook starts, under the home folder, if not in the project

	common, start, pre, post, stop string
	refused                        string // what it sends as a post event after a call was blocked, if anything

	arguments                        string // the member that holds a tool's arguments
	shell, read, write, mcp, unknown string

	verdict  func(writtest.Output) outcome
	context  func(writtest.Output) string // what reaches the model from a start or a result
	sendback func(writtest.Output) string // what makes the model go on after a stop

	borrowed *client // how it speaks to the hooks in Claude Code's settings, if it runs them
}

var clients = map[string]client{
	"claude": {
		env:      []string{"CLAUDE_PROJECT_DIR=$DIR", "CLAUDE_CODE_ENTRYPOINT=sdk-cli"},
		attended: []string{"CLAUDE_CODE_ENTRYPOINT=cli"},
		common:   `"session_id":$RUN,"transcript_path":$TRANSCRIPT,"cwd":$DIR`,
		start:    `"hook_event_name":"SessionStart","source":"startup"`,
		pre:      `"hook_event_name":"PreToolUse","prompt_id":"turn","permission_mode":"default","tool_use_id":$CALL`,
		post:     `"hook_event_name":"PostToolUse","prompt_id":"turn","tool_use_id":$CALL,"tool_response":{"stdout":""},"duration_ms":4`,
		stop:     `"hook_event_name":"Stop","prompt_id":"turn","stop_hook_active":false`,

		arguments: "tool_input",
		shell:     `"tool_name":"Bash","tool_input":{"command":$COMMAND,"description":$DESCRIPTION}`,
		read:      `"tool_name":"Read","tool_input":{"file_path":$PATH}`,
		write:     `"tool_name":"Write","tool_input":{"file_path":$PATH,"content":$CONTENT}`,
		mcp:       `"tool_name":"mcp__tracker__file","tool_input":$INPUT,"mcp_server":{"name":"tracker","source":"user"}`,
		unknown:   `"tool_name":"Teleport","tool_input":$INPUT`,

		verdict: claudeVerdict, context: nestedContext, sendback: blockOrExit2,
	},
	"codex": {
		common: `"session_id":$RUN,"transcript_path":$TRANSCRIPT,"cwd":$DIR,"model":"some-model","permission_mode":"default"`,
		start:  `"hook_event_name":"SessionStart","source":"startup"`,
		pre:    `"hook_event_name":"PreToolUse","turn_id":"turn","tool_use_id":$CALL`,
		post:   `"hook_event_name":"PostToolUse","turn_id":"turn","tool_use_id":$CALL,"tool_response":""`,
		stop:   `"hook_event_name":"Stop","turn_id":"turn","stop_hook_active":false`,

		arguments: "tool_input",
		shell:     `"tool_name":"Bash","tool_input":{"command":$COMMAND}`,
		read:      `"tool_name":"Bash","tool_input":{"command":$CAT}`,
		write:     `"tool_name":"apply_patch","tool_input":{"command":$PATCH}`,
		mcp:       `"tool_name":"mcp__tracker__file","tool_input":$INPUT`,
		unknown:   `"tool_name":"teleport","tool_input":$INPUT`,

		verdict: codexVerdict, context: nestedContext, sendback: blockOrExit2,
	},
	"gemini": {
		env:    []string{"GEMINI_PROJECT_DIR=$DIR", "GEMINI_CWD=$DIR", "CLAUDE_PROJECT_DIR=$DIR"},
		common: `"session_id":$RUN,"transcript_path":$TRANSCRIPT,"cwd":$DIR,"timestamp":"2027-01-01T00:00:00.000Z"`,
		start:  `"hook_event_name":"SessionStart","source":"startup"`,
		pre:    `"hook_event_name":"BeforeTool"`,
		post:   `"hook_event_name":"AfterTool","tool_response":{"llmContent":"Output: (empty)","returnDisplay":""}`,
		stop:   `"hook_event_name":"AfterAgent","prompt":"Work.","prompt_response":"Done.","stop_hook_active":false`,

		arguments: "tool_input",
		shell:     `"tool_name":"run_shell_command","tool_input":{"command":$COMMAND,"description":$DESCRIPTION}`,
		read:      `"tool_name":"read_file","tool_input":{"file_path":$PATH}`,
		write:     `"tool_name":"write_file","tool_input":{"file_path":$PATH,"content":$CONTENT}`,
		mcp:       `"tool_name":"mcp_tracker_file","tool_input":$INPUT,"mcp_context":{"server_name":"tracker","tool_name":"file","command":"tracker"}`,
		unknown:   `"tool_name":"teleport","tool_input":$INPUT`,

		verdict: geminiVerdict, context: nestedContext, sendback: blockOrExit2,
	},
	"copilot": {
		env:    copilotEnv,
		common: `"sessionId":$RUN,"timestamp":1798761600000,"cwd":$DIR`,
		start:  `"source":"new","initialPrompt":"Work."`,
		post:   `"toolResult":{"resultType":"success","textResultForLlm":"\n<shellId: 0 completed with exit code 0>"}`,
		stop:   `"transcriptPath":$TRANSCRIPT,"stopReason":"end_turn","stop_hook_active":false`,

		arguments: "toolArgs",
		shell:     `"toolName":"bash","toolArgs":{"command":$COMMAND,"description":$DESCRIPTION}`,
		read:      `"toolName":"view","toolArgs":{"path":$PATH}`,
		write:     `"toolName":"create","toolArgs":{"path":$PATH,"file_text":$CONTENT}`,
		mcp:       `"toolName":"tracker-file","toolArgs":$INPUT`,
		unknown:   `"toolName":"teleport","toolArgs":$INPUT`,

		verdict: copilotVerdict, context: member("additionalContext"), sendback: blockOnly,

		borrowed: &client{
			env:     copilotEnv,
			common:  `"session_id":$RUN,"timestamp":"2027-01-01T00:00:00.000Z","cwd":$DIR`,
			start:   `"hook_event_name":"SessionStart","source":"new"`,
			pre:     `"hook_event_name":"PreToolUse"`,
			post:    `"hook_event_name":"PostToolUse","tool_result":{"result_type":"success","text_result_for_llm":"\n<shellId: 0 completed with exit code 0>"}`,
			shell:   `"tool_name":"Bash","tool_input":{"command":$COMMAND,"description":$DESCRIPTION}`,
			verdict: copilotVerdict, context: member("additionalContext"),
		},
	},
	"cursor": func() client {
		cursor := client{
			env:     []string{"CURSOR_PROJECT_DIR=$DIR", "CLAUDE_PROJECT_DIR=$DIR"},
			hookDir: ".cursor",
			common:  `"conversation_id":$RUN,"session_id":$RUN,"generation_id":"turn","cursor_version":"3.9.16","workspace_roots":[$DIR],"transcript_path":null`,
			start:   `"hook_event_name":"sessionStart"`,
			pre:     `"hook_event_name":"preToolUse","tool_use_id":$CALL,"cwd":"","agent_message":$DESCRIPTION`,
			post:    `"hook_event_name":"postToolUse","tool_use_id":$CALL,"cwd":"","tool_output":"{\"output\":\"\",\"exitCode\":0}","duration":4.5`,
			refused: `"hook_event_name":"postToolUseFailure","tool_use_id":$CALL,"failure_type":"permission_denied","error_message":"Blocked."`,
			stop:    `"hook_event_name":"stop","status":"completed","loop_count":0`,

			arguments: "tool_input",
			shell:     `"tool_name":"Shell","tool_input":{"command":$COMMAND,"cwd":"","timeout":30000}`,
			read:      `"tool_name":"Read","tool_input":{"file_path":$PATH}`,
			write:     `"tool_name":"Write","tool_input":{"file_path":$PATH,"content":$CONTENT}`,
			mcp:       `"tool_name":"MCP:file","tool_input":$INPUT`,
			unknown:   `"tool_name":"Teleport","tool_input":$INPUT`,

			verdict: cursorVerdict, context: member("additional_context"), sendback: member("followup_message"),
		}
		cursor.borrowed = new(cursor)
		return cursor
	}(),
	"opencode": {
		common: `"run":$RUN,"dir":$DIR`, pre: `"call":$CALL,"servers":["tracker"]`, post: `"call":$CALL,"status":"ok"`,

		arguments: "input",
		shell:     `"tool":"bash","input":{"command":$COMMAND,"description":$DESCRIPTION}`,
		read:      `"tool":"read","input":{"filePath":$PATH}`,
		write:     `"tool":"write","input":{"filePath":$PATH,"content":$CONTENT}`,
		mcp:       `"tool":"tracker_file","input":$INPUT`,
		unknown:   `"tool":"teleport","input":$INPUT`,

		verdict: genericVerdict, context: member("message"), sendback: genericSendback,
	},
	"generic": {
		common: `"run":$RUN,"dir":$DIR`, pre: `"call":$CALL`, post: `"call":$CALL,"status":"ok"`,

		arguments: "input",
		shell:     `"tool":"shell","input":{"command":$COMMAND,"description":$DESCRIPTION}`,
		read:      `"tool":"read","input":{"path":$PATH}`,
		write:     `"tool":"write","input":{"path":$PATH,"content":$CONTENT}`,
		mcp:       `"tool":"mcp","input":{"server":"tracker","tool":"file","arguments":$INPUT}`,
		unknown:   `"tool":"teleport","input":$INPUT`,

		verdict: genericVerdict, context: member("message"), sendback: genericSendback,
	},
}

var copilotEnv = []string{"COPILOT_CLI=1", "COPILOT_PROJECT_DIR=$DIR", "CLAUDE_PROJECT_DIR=$DIR"}

// transcript is where Codex says that its own sandbox lets a turn write. The others find nothing of theirs in it.
const transcript = `{"type":"turn_context","payload":{"turn_id":"turn","sandbox_policy":{"type":"danger-full-access"}}}` + "\n"
