package com.pulumi.kubernetes.__group__.v1;

import com.pulumi.resources.CustomResourceOptions;

public class __Kind____Patch__ {
    public __Kind____Patch__(String name) {}

    public __Kind____Patch__(String name, __Kind____Patch__Args args) {}

    public __Kind____Patch__(String name, __Kind____Patch__Args args, CustomResourceOptions options) {}
}
