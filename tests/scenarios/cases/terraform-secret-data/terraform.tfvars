token = "CANARY"
host  = "old-host"
