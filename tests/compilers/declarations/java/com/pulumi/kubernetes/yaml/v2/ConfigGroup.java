package com.pulumi.kubernetes.yaml.v2;

public class ConfigGroup {
    public ConfigGroup(String name, ConfigGroupArgs args) {}
}
