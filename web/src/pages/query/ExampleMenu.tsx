import { useQuery } from "@tanstack/react-query";
import { useSelect } from "downshift";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";

/** Not a native menu, whose arrow keys would replace the query before any example is seen. */
export function ExampleMenu({ onPick }: { onPick: (text: string) => void }): ReactNode {
  const { data: examples = [] } = useQuery({
    queryKey: ["examples"],
    queryFn: () => answerTo(api.GET("/api/v1/queries/examples")),
    staleTime: Infinity,
  });
  const menu = useSelect({
    items: examples,
    selectedItem: null,
    itemToString: (example) => example?.title ?? "",
    onSelectedItemChange: ({ selectedItem }) => selectedItem && onPick(selectedItem.text),
    // Leaving the menu must not pick what happens to be highlighted.
    stateReducer: (_, { type, changes }) =>
      type === useSelect.stateChangeTypes.ToggleButtonBlur
        ? { ...changes, selectedItem: null }
        : changes,
  });
  const named = { "aria-labelledby": undefined, "aria-label": "Examples" };
  return (
    <div className="examples-menu">
      <div className="button" {...menu.getToggleButtonProps(named)}>
        Examples <ChevronDown />
      </div>
      <ul className="options" {...menu.getMenuProps(named)}>
        {menu.isOpen &&
          examples.map((item, index) => (
            <li
              key={item.name}
              {...menu.getItemProps({ item, index })}
              aria-selected={index === menu.highlightedIndex}
            >
              {item.title}
            </li>
          ))}
      </ul>
    </div>
  );
}
