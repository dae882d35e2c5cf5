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

// What always needs the operator, once for each time.

@id("read-secret")
@review("high")
@reason("It would read a secret.")
forbid (principal, action == Action::"secret", resource);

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
unless { resource in [Zone::"workspace", Zone::"temp"] && !context.everything };
