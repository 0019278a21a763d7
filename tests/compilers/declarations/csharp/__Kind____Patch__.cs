namespace Pulumi.Kubernetes.__Group__.V1
{
    public class __Kind____Patch__
    {
        public __Kind____Patch__(
            string name, Types.Inputs.__Group__.V1.__Kind____Patch__Args? args = null, CustomResourceOptions? options = null) { }
    }
}

namespace Pulumi.Kubernetes.Types.Inputs.__Group__.V1
{
    public class __Kind__Spec__Patch__Args { }

    public class __Kind____Patch__Args
    {
        public Input<Meta.V1.ObjectMeta__Patch__Args>? Metadata { get; set; }
        public Input<__Kind__Spec__Patch__Args>? Spec { get; set; }
    }
}
