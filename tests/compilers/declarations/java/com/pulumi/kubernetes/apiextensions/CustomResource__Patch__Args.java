package com.pulumi.kubernetes.apiextensions;

import com.pulumi.core.Output;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMeta__Patch__Args;

public final class CustomResource__Patch__Args {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder apiVersion(String value);
        Builder kind(String value);
        Builder metadata(ObjectMeta__Patch__Args value);
        Builder metadata(Output<ObjectMeta__Patch__Args> value);
        Builder otherFields(java.util.Map<String, ?> fields);
        CustomResource__Patch__Args build();
    }
}
