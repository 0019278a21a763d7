package com.pulumi.kubernetes.apiextensions;

public class CustomResource__Patch__ {
    public CustomResource__Patch__(String name, CustomResource__Patch__Args args) {}
}
