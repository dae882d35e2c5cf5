// What every profile refuses. No permit and no approval lifts these.

@id("wipe")
@reason("It would wipe a home folder, the system or a disk.")
forbid (principal, action in [Action::"write", Action::"delete"], resource)
when { context.vital };

@id("run-download")
@reason("It would run code straight from the network, unread.")
forbid (principal, action, resource)
when { context.downloaded };

@id("send-secret")
@reason("It would send a secret out.")
forbid (principal, action, resource)
when { context.carries_secret };

@id("touch-guard")
@reason("Writ's own files and the agents' hook settings are the operator's alone.")
forbid (principal, action, resource)
when { context.guard };

@id("act-as-operator")
@reason("Only the operator may approve actions, or change or stop Writ.")
forbid (principal, action, resource)
when { context.operator };

// What always needs a person.

@id("change-secret")
@review("high")
@reason("It would change a file that holds secrets.")
forbid (principal, action, resource)
when { context.credentials };

@id("privileged")
@review("high")
@reason("It would run as another user.")
forbid (principal, action, resource)
when { context.privileged };

@id("leave-box")
@review("high")
@reason("It asks to run outside the box, with all of your user's powers.")
forbid (principal, action == Action::"unknown", resource)
when { context.unboxed };

@id("interactive")
@review("high")
@reason("It would start a session whose later input no hook sees.")
forbid (principal, action, resource)
when { context.interactive };

@id("runs-later")
@review("high")
@reason("It would change a file that other programs run or obey.")
forbid (principal, action, resource)
when { context.runs_later };

@id("delete-tree")
@review("high")
@reason("It would delete the whole workspace, or a tree that may lie outside it.")
forbid (principal, action == Action::"delete", resource)
when { context.everything || context.recursive }
unless { resource in [Zone::"workspace", Zone::"temp"] && !context.everything }
unless { resource in Zone::"unknown" && context.boxed };

@id("asked")
@review("medium")
@reason("It asks for more than the box gives.")
forbid (principal, action, resource)
when { context.asked };

@id("out-of-scope")
@review("low")
@reason("It would change a file outside the scope of the approved outcome.")
forbid (principal, action, resource)
when { context.out_of_scope };

// What goes to a person unless the profile, or a rule of yours, permits it.

@id("change-workspace")
@review("low")
@reason("It would change files in the workspace.")
permit (principal, action in [Action::"write", Action::"delete"], resource in Zone::"workspace");

@id("change-elsewhere")
@review("medium")
@reason("It would change files that may lie outside the workspace.")
permit (principal, action in [Action::"write", Action::"delete"], resource);

@id("read-elsewhere")
@review("medium")
@reason("It would read files that may lie outside the workspace.")
permit (principal, action == Action::"read", resource);

@id("run-program")
@review("medium")
@reason("It would run a program.")
permit (principal, action == Action::"execute", resource is Program)
unless { context.unboxed };

@id("host-program")
@review("high")
@reason("It would run a program that no box can hold.")
permit (principal, action == Action::"execute", resource is Program);

@id("call-tool")
@review("medium")
@reason("It would call a tool of an MCP server.")
permit (principal, action == Action::"execute", resource is Tool);

@id("use-network")
@review("medium")
@reason("It would use the network.")
permit (principal, action == Action::"network", resource);

@id("unproven")
@review("medium")
@reason("Writ cannot tell what it would do.")
permit (principal, action in [Action::"unknown", Action::"secret"], resource);
