import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { answerTo, api } from "../api/client";
import { plural } from "../lib/format";
import { useDebounced } from "../lib/useDebounced";
import { useKept } from "../lib/useKept";
import { useLinks } from "../shell/links";

const SHORTEST_PREFIX = 3;

interface Props {
  label: string;
  placeholder: string;
  /** What was last searched for. */
  value: string;
  /** Matches the end of the text that symbols can complete. */
  completes?: RegExp;
  onSearch: (text: string) => void;
}

/** A page's main field, with completion of the repository's symbols. */
export function SearchBox({ label, placeholder, value, completes, onSearch }: Props): ReactNode {
  // Each search has its own unsent edit, so Back and Forward find it again.
  const [text, setText] = useKept(`${label}: ${value}`, value);
  function search(wanted: string) {
    onSearch(wanted);
    setText(undefined);
  }
  const prefix = text === value ? "" : (completes?.exec(text)?.[0] ?? "");
  const items = useCompletions(prefix);
  const box = useCombobox({
    items,
    inputValue: text,
    selectedItem: null,
    itemToString: (item) => item?.name ?? "",
    onSelectedItemChange({ selectedItem }) {
      if (selectedItem) search(text.slice(0, text.length - prefix.length) + selectedItem.name);
    },
    // Leaving the field must not pick what the pointer happens to be over.
    stateReducer: (_, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur
        ? { ...changes, selectedItem: null }
        : changes,
  });
  const input = box.getInputProps({
    "aria-labelledby": undefined,
    "aria-label": label,
    onChange: (event) => setText(event.currentTarget.value),
    onKeyDown(event) {
      // These move the caret. Downshift would take them for its list, even an empty one.
      if (event.key === "Home" || event.key === "End") {
        Object.assign(event.nativeEvent, { preventDownshiftDefault: true });
      }
      // The first Escape closes the list; the next one leaves the field.
      if (event.key === "Escape" && box.isOpen && items.length > 0) event.stopPropagation();
      if (event.key === "Enter" && !items[box.highlightedIndex]) {
        box.closeMenu();
        search(text.trim());
      }
    },
  });
  return (
    <div className="completer" role="search">
      <Search />
      <input
        {...input}
        className="input"
        placeholder={placeholder}
        autoFocus={!value}
        autoCapitalize="off"
        spellCheck={false}
        enterKeyHint="search"
        data-main-field
      />
      <ul
        className="options"
        {...box.getMenuProps({ "aria-labelledby": undefined, "aria-label": "Symbols" })}
      >
        {box.isOpen &&
          items.map((item, index) => (
            <li
              key={item.name}
              {...box.getItemProps({ item, index })}
              aria-selected={index === box.highlightedIndex}
            >
              <code className="truncate">{item.name}</code>
              <span className="muted small">{plural(item.changes, "change")}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}

function useCompletions(typed: string) {
  const { repository } = useLinks();
  const prefix = useDebounced(typed, 80);
  const { data = [] } = useQuery({
    queryKey: ["completions", repository, prefix],
    queryFn: ({ signal }) => {
      const params = { path: { repository }, query: { prefix } };
      return answerTo(api.GET("/api/v1/repositories/{repository}/completions", { params, signal }));
    },
    enabled: prefix.length >= SHORTEST_PREFIX,
    placeholderData: keepPreviousData,
    retry: false,
  });
  return typed.length < SHORTEST_PREFIX ? [] : data.filter(({ name }) => name.startsWith(typed));
}
