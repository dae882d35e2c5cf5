// File tools work in the workspace, and shell commands in the box. A person sees
// what evidently needs more. Without a box, so they do every unproven command.

@id("read-workspace")
@reason("It only reads the workspace or a toolchain.")
permit (principal, action == Action::"read", resource)
when { resource in Zone::"workspace" || context.toolchain }
unless { context.boxed };

@id("edit-workspace")
@reason("It edits the workspace, and `writ undo` can put that back.")
permit (principal, action in [Action::"write", Action::"delete"], resource in Zone::"workspace")
unless { context.shell };

@id("known-program")
@reason("Writ knows all that these programs do with these arguments.")
permit (principal, action == Action::"execute", resource)
when { context.reader || context.modelled }
unless { context.boxed };

@id("box-programs")
@contain
@reason("It runs in the box, with no network and no secrets.")
permit (principal, action in [Action::"execute", Action::"unknown"], resource);

@id("box-reads")
@contain
@reason("It can read only what the box shows.")
permit (principal, action == Action::"read", resource)
unless { resource in Zone::"home" && !context.toolchain };

@id("box-changes")
@contain
@reason("It can change only the workspace, and `writ undo` can put that back.")
permit (principal, action in [Action::"write", Action::"delete"], resource)
when { resource in [Zone::"workspace", Zone::"temp", Zone::"unknown"] };

@id("box-network")
@contain
@reason("It can reach only what is open to the box.")
permit (principal, action == Action::"network", resource)
when { context.reachable };

@id("box-hides-secrets")
@contain
@reason("The box hides the secrets that it would come across.")
permit (principal, action == Action::"secret", resource);

@id("read-secret")
@review("high")
@reason("It would read a secret.")
forbid (principal, action == Action::"secret", resource)
unless { context.boxed && context.incidental };

@id("destructive")
@review("high")
@reason("It would discard work or data that may have no other copy.")
forbid (principal, action, resource)
when { context.destructive }
unless { context.boxed && action != Action::"network" };
