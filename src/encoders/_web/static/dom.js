// Makes elements. A string always becomes a text node, so nothing that a user wrote is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, ...children);
}

/** Replaces an element's children. Lists are flattened, and whatever is false or missing is left out. */
export function put(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** An HTML element. An attribute such as `onclick` adds a listener. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The element for a picture from the server, which has escaped all text in it. */
export function drawing(picture) {
  const element = new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement;
  element.setAttribute("aria-hidden", "true");
  return document.adoptNode(element);
}

export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

export function labelled(label, control, help = "") {
  return html("label", { class: "field" }, html("span", {}, label), control, help && html("small", {}, help));
}

/** `choices` are pairs of a value and its label. */
export function select(choices, chosen) {
  const options = choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label));
  return html("select", {}, options);
}

export function radios(legend, choices, onchange) {
  const radio = ([value, label], index) => {
    const input = html("input", { type: "radio", name: legend, checked: !index, onchange: () => onchange(value) });
    return html("label", {}, input, label);
  };
  return html("fieldset", { class: "radios" }, html("legend", {}, legend), choices.map(radio));
}

export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return html("form", { onsubmit: submit }, children);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function titleOf(kind) {
  return kind.title ?? capitalised(kind.name.replaceAll("-", " "));
}

/** Lines of text as paragraphs, with a list for each run of indented ones. */
export function paragraphs(lines) {
  const blocks = [];
  for (const line of lines) {
    const isItem = line.startsWith(" ");
    if (isItem && blocks.at(-1)?.tagName !== "UL") blocks.push(html("ul"));
    if (isItem) blocks.at(-1).append(html("li", {}, line.trim()));
    else blocks.push(html("p", {}, capitalised(line)));
  }
  return blocks;
}
