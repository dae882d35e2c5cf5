const hook = WRIT_HOOK;
