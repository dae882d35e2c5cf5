// Proven reads of the workspace go through. A person sees everything else.

@id("read-workspace")
@reason("It only reads the workspace.")
permit (principal, action == Action::"read", resource in Zone::"workspace");

@id("known-program")
@reason("Writ knows all that these programs do with these arguments.")
permit (principal, action == Action::"execute", resource)
when { context.reader || context.modelled };

@id("read-secret")
@review("high")
@reason("It would read a secret.")
forbid (principal, action == Action::"secret", resource);

@id("destructive")
@review("high")
@reason("It would discard work or data that may have no other copy.")
forbid (principal, action, resource)
when { context.destructive };
