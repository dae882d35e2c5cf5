// Proven reads of the workspace go through. A person sees everything else.

@id("read-workspace")
@reason("It only reads the workspace.")
permit (principal, action == Action::"read", resource in Zone::"workspace");

@id("known-program")
@reason("Writ knows all that these programs do with these arguments.")
permit (principal, action == Action::"execute", resource)
when { context.reader || context.modelled };

@id("destructive")
@review("high")
@reason("It would discard work or data that may have no other copy.")
forbid (principal, action, resource)
when { context.destructive };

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
@reason("It would run a program with all of your user's powers.")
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
