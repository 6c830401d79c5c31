//! Shorthand for the types that builtins keep in values.

/// Makes a type an [`Object`](crate::value::Object) with no fields.
macro_rules! object {
    ($type:ty, $class:expr, $description:literal) => {
        impl crate::value::Object for $type {
            fn class(&self) -> &'static [&'static str] {
                &$class
            }

            fn describe(&self) -> String {
                $description.into()
            }
        }
    };
}

/// Lets `call.get` give an object as `Rc<T>`. The text finishes "`f()` needs ...".
macro_rules! shared {
    ($type:ty, $expected:literal) => {
        impl crate::eval::FromValue for std::rc::Rc<$type> {
            const EXPECTED: &'static str = $expected;

            fn from_value(value: &crate::value::Value) -> Option<Self> {
                value.downcast()
            }
        }
    };
}

/// An [`object!`] that `call.get` gives a copy of, to change.
macro_rules! copied_object {
    ($type:ty, $class:expr, $description:literal) => {
        object!($type, $class, $description);

        impl crate::eval::FromValue for $type {
            const EXPECTED: &'static str = $description;

            fn from_value(value: &crate::value::Value) -> Option<Self> {
                value.downcast::<Self>().map(|shared| (*shared).clone())
            }
        }
    };
}
