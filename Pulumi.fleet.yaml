# The stack of the fleet example. It holds no secret, and its passphrase is "sandbox".
encryptionsalt: v1:Qf45ALbBG6I=:v1:UBO1ai34LJjp0kF4:Oqf6Doqio8vmdp0++/44jAZpIpG0wQ==
config:
  shootwright:landscape: landscapes/fleet/landscape.yaml
