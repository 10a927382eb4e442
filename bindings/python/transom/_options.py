"""Forwards a method's arguments to the native module, as a dictionary of options.

The method's signature is Python's only list of its options: each parameter becomes the key of the
same name, and the native module refuses a key that it does not know. A parameter's annotation picks
its conversion. A `Literal` becomes its enumerator's number, and other types are looked up in the
forwarder's table. What is not there is passed as it is, and the native module checks its type.
"""

import inspect
import reprlib
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin

from ._enums import enum_converter

Options: TypeAlias = dict[str, Any]
Converter: TypeAlias = Callable[[Any], Any]
#: A parameter's name, default and conversion.
_Parameter: TypeAlias = tuple[str, Any, Converter | None]


def unless_none(convert: Converter) -> Converter:
    return lambda given: None if given is None else convert(given)


def floats(given: Any) -> tuple[float, ...]:
    return tuple(map(float, given))


def _converted(key: str, given: Any, convert: Converter) -> Any:
    """Names the option in an error that does not, such as Python's own for a failed `float`."""
    try:
        return convert(given)
    except (TypeError, ValueError) as error:
        if key in str(error):
            raise
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{key} cannot be {reprlib.repr(given)}: {error}") from None


class OptionForwarder:
    def __init__(self, converters: Mapping[Any, Converter]) -> None:
        """`converters` has the conversion for each annotation that needs one."""
        self._converters = converters
        self._by_method: dict[Callable[..., Any], tuple[list[_Parameter], Options]] = {}

    def options(self, method: Callable[..., Any], arguments: Mapping[str, Any]) -> Options:
        """`arguments` is the method's `locals()`, of which only the parameters are read."""
        if method not in self._by_method:
            self._by_method[method] = self._inspect(method)
        parameters, defaults = self._by_method[method]
        options = defaults.copy()
        for key, default, convert in parameters:
            if (given := arguments[key]) is not default:
                options[key] = _converted(key, given, convert) if convert else given
        return options

    def _inspect(self, method: Callable[..., Any]) -> tuple[list[_Parameter], Options]:
        """The parameters after `self`, and their defaults, converted once to save time."""
        parameters, defaults = [], {}
        for key, each in list(inspect.signature(method).parameters.items())[1:]:
            convert = self._converter(key, each.annotation)
            parameters.append((key, each.default, convert))
            if each.default is not each.empty:
                defaults[key] = convert(each.default) if convert else each.default
        return parameters, defaults

    def _converter(self, key: str, annotation: Any) -> Converter | None:
        origin, parts = get_origin(annotation), get_args(annotation)
        if origin is Literal:
            return enum_converter(key, parts)
        if origin is Union and get_origin(parts[0]) is Literal and parts[1:] == (type(None),):
            return unless_none(enum_converter(key, get_args(parts[0])))
        return self._converters.get(annotation)
