package com.pulumi.kubernetes.__group__.v1;

import com.pulumi.core.Output;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMeta__Patch__Args;

public final class __Kind____Patch__Args {
    public static final __Kind____Patch__Args Empty = null;

    public static Builder builder() { return null; }

    public interface Builder {
        Builder apiVersion(String value);
        Builder kind(String value);
        Builder metadata(ObjectMeta__Patch__Args value);
        Builder metadata(Output<ObjectMeta__Patch__Args> value);
        __Kind____Patch__Args build();
    }
}
