package com.pulumi.kubernetes.helm.v3;

import com.pulumi.resources.CustomResourceOptions;

public class Release {
    public Release(String name, ReleaseArgs args) {}
    public Release(String name, ReleaseArgs args, CustomResourceOptions options) {}
}
