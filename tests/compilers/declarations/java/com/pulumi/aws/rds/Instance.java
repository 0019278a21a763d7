package com.pulumi.aws.rds;

public class Instance {
    public Instance(String name, InstanceArgs args) {}
}
